// Stands in for `string-width` in the bundle. yargs lays out a command's help on every run, and the Unicode tables
// of the real one cost 100 ms. Our help is ASCII.
export default (text) => text.length;
