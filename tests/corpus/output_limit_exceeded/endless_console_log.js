const line = "3 ".repeat(500);
for (let i = 0; i < 50000; i++) console.log(line);
