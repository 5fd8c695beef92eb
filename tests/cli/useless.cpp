// A library that defines nothing.
