// Water and hedgehog share one queue. The water goes in first, so it moves first in every minute.
const [, , ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const width = rows[0].length + 1;
const forest = [...rows.join("X")];

function escapeTime() {
  const queue = forest.flatMap((kind, cell) => (kind === "*" ? [[cell, 0]] : []));
  queue.push([forest.indexOf("S"), 0]);
  for (const [cell, minute] of queue) {
    for (const next of [cell - width, cell - 1, cell + 1, cell + width]) {
      if (forest[cell] === "S" && forest[next] === "D") return minute + 1;
      if (forest[next] !== ".") continue;
      forest[next] = forest[cell];
      queue.push([next, minute + 1]);
    }
  }
  return "KAKTUS";
}

console.log(String(escapeTime()));
