/** The size of a test: short in `make test`, and long in `make survive`. */
export const sized = (short, long) => (process.env.SURVIVE === "long" ? long : short);
