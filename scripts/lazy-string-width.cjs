// Loads the real string-width when yargs first lays out help. Its Unicode tables take longer than a short replay does.
const load = require('node:module').createRequire(__filename);

module.exports = (text, options) => load('string-width').default(text, options);
