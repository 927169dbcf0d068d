const blocks = [];
for (let i = 0; i < 64; i++) blocks.push(Buffer.alloc(16 << 20, 3));
console.log(blocks[0][0]);
