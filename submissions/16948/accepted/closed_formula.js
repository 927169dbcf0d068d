// Every two rows cost one move, which also shifts one column; sideways moves cover the rest.
const [, r1, c1, r2, c2] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const vertical = Math.abs(r1 - r2) / 2;
const columns = Math.abs(c1 - c2);
const reachable = Number.isInteger(vertical) && (vertical + columns) % 2 === 0;
console.log(reachable ? vertical + Math.max(0, columns - vertical) / 2 : -1);
