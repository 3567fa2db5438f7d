import path from 'node:path';
import { ROOT } from './scratch';

const PASSED_ON = /^(?:https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|HF_(?:HUB_|ENDPOINT).*)$/i;

/** The environment for a scratch project that embeds with a small real model, downloaded once into the checkout. */
export const WITH_MODEL = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
  NIGHTSHIFT_NO_NATIVE: undefined,
  NIGHTSHIFT_MODEL: process.env.NIGHTSHIFT_TEST_MODEL ?? 'Xenova/all-MiniLM-L6-v2',
  NIGHTSHIFT_MODEL_CACHE: path.join(ROOT, '.cache/models'),
};
