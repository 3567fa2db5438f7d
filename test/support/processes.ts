import fs from 'node:fs';

/** The live processes that have this scratch home, on Linux. Elsewhere none can be seen. */
export function processesOf({ home }) {
  const pids = fs.existsSync('/proc/self/environ') ? fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      const isOurs = fs.readlinkSync(`/proc/${pid}/cwd`).includes('nightshift-test-');
      if (!isOurs || !fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`)) return [];
      return { pid: Number(pid), command: fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') };
    } catch {
      return [];
    }
  });
}
