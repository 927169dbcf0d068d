// Node also aborts when out of memory, but this one has used almost none.
process.abort();
