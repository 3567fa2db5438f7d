const { reporters } = require('mocha');

/** Mocha's usual report, ending in one plain line that CI tools can count. */
module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`));
  }
};
