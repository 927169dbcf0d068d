console.log(3);
Promise.reject(new Error("nobody catches this"));
