/** The oldest browsers that the site supports. The build lowers its code for them, and a test holds it to them. */
export const OLDEST_BROWSERS = { safari: 16, chrome: 117, firefox: 121 };
