import { readFile } from "node:fs/promises";

const text = await readFile("/dev/stdin", "utf8");
console.log(text.split(" ").reduce((sum, term) => sum + Number(term), 0));
