import { createRequire } from 'node:module';
import { UserError } from '../core/errors';

/**
 * Loads one of the two libraries with native code. Each is bundled on its own, beside the program, so that nothing else
 * pays for loading it, and the universal package can leave it out.
 */
export function loadNative<Library>(name: 'lancedb' | 'transformers'): Library {
  if (process.env.NIGHTSHIFT_NO_NATIVE) throw new UserError('native code is turned off');
  try {
    return createRequire(__filename)(`./${name}.js`) as Library;
  } catch (error) {
    throw new UserError('the native libraries are not part of this package, or cannot load on this machine', { cause: error });
  }
}
