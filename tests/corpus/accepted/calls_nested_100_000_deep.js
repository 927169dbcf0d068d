const descend = (depth) => (depth === 0 ? 0 : descend(depth - 1) + 1);
console.log(descend(100000) - 99997);
