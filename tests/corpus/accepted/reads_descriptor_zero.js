const terms = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(BigInt);
process.stdout.write(`${terms[0] + terms[1]}\n`);
