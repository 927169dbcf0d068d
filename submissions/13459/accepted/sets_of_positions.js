// Keeps the set of (red, blue) positions after each tilt. The marble in front rolls first.
const [, columns, ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const board = rows.join("");
const hole = board.indexOf("O");

function roll(marble, step, obstacle) {
  const free = (cell) => cell === hole || (board[cell] !== "#" && cell !== obstacle);
  while (marble !== hole && free(marble + step)) marble += step;
  return marble;
}

function tilt([red, blue], step) {
  if ((red - blue) * step < 0) return tilt([blue, red], step).reverse();
  const front = roll(red, step, -1);
  return [front, roll(blue, step, front)];
}

let states = [[board.indexOf("R"), board.indexOf("B")]];
for (let count = 0; count < 10; count++) {
  const tilted = states.flatMap((state) => [1, -1, +columns, -columns].map((step) => tilt(state, step)));
  // A win stays a win: its blue marble is left where it is.
  const kept = [...states.filter(([red]) => red === hole), ...tilted.filter(([, blue]) => blue !== hole)];
  states = [...new Map(kept.map((state) => [String(state), state])).values()];
}
console.log(states.some(([red]) => red === hole) ? "1" : "0");
