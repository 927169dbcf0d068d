// Allocates 400 MB in all, but keeps under 1 MB.
const recent = [];
for (let i = 0; i < 50000; i++) recent[i % 64] = new Array(1000);
console.log(recent.length - 61);
