const rows = [];
for (let i = 0; i < 120; i++) rows.push(new Array(1000000).fill(3));
console.log(rows[0][0]);
