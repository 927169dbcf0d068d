const fs = require("fs");
fs.writeFileSync("/dev/stdout", "3");
fs.writeFileSync("/dev/stdout", "\n");
