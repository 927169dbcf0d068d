setImmediate(() => console.log(3));
const start = Date.now();
while (Date.now() - start < 18000);
