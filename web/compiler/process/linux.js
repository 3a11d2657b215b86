// The Linux system calls that clang and lld make, for one run. Any other stops the run.

import { Mode } from "./files.js";
import { PAGE } from "./heap.js";
import { OpenFile } from "./open_file.js";
import { Stop } from "./stop.js";

/** @import { Files, Status } from "./files.js" */
/** @import { Heap } from "./heap.js" */
/** @import { Memory } from "./memory.js" */

// deno-fmt-ignore
const Errno = {
  ENOENT: 2, EBADF: 9, ENOMEM: 12, EEXIST: 17, ENODEV: 19, EISDIR: 21, EINVAL: 22, ENOTTY: 25,
  ERANGE: 34, ENOSYS: 38,
};
const Open = { create: 0o100, exclusive: 0o200, truncate: 0o1000, append: 0o2000 };
const Mapping = { shared: 0x1, fixed: 0x10, anonymous: 0x20 };
const CURRENT_FOLDER = -100, STANDARD_ERROR = 2, PIPE_MODE = 0o010600;
const STAT_BYTES = 128, RUSAGE_BYTES = 144, NO_LIMIT = -1;

/** Thrown through the guest's frames. */
export class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status;
  }
}

/** Thrown to fail the present call. */
class Failure {
  /** @param {number} errno */
  constructor(errno) {
    this.errno = errno;
  }
}

/** @param {number} errno @returns {never} */
function fail(errno) {
  throw new Failure(errno);
}

export class Linux {
  #memory;
  #heap;
  #files;
  #folder;
  /** By descriptor. The first three have no path. @type {(OpenFile | undefined)[]} */
  #open = [new OpenFile(""), new OpenFile(""), new OpenFile("")];
  #errors = this.#file(STANDARD_ERROR);

  /** @param {Memory} memory @param {Heap} heap @param {Files} files @param {string} folder */
  constructor(memory, heap, files, folder) {
    this.#memory = memory;
    this.#heap = heap;
    this.#files = files;
    this.#folder = folder;
  }

  get output() {
    return new TextDecoder().decode(this.#errors.read());
  }

  /** @param {number} number @param {number[]} operands */
  call(number, ...operands) {
    const handler = this.#handlers[number];
    if (!handler) throw new Stop("crash", `it made system call ${number}, which is not provided`);
    try {
      return handler(...operands) ?? 0;
    } catch (thrown) {
      if (thrown instanceof Failure) return -thrown.errno;
      throw thrown;
    }
  }

  /** By riscv64's numbers. @type {Record<number, (...operands: number[]) => number | void>} */
  #handlers = {
    17: /* getcwd */ (buffer, size) => {
      const bytes = new TextEncoder().encode(`${this.#folder}\0`);
      return bytes.length > size ? -Errno.ERANGE : this.#put(buffer, bytes);
    },
    25: /* fcntl */ (descriptor) => void this.#file(descriptor),
    29: /* ioctl */ () => -Errno.ENOTTY,
    35: /* unlinkat */ (at, name) => this.#unlink(this.#path(at, name)),
    46: /* ftruncate */ (descriptor, size) => this.#file(descriptor).resize(size),
    48: /* faccessat */ (at, name) => this.#status(this.#path(at, name)) ? 0 : -Errno.ENOENT,
    56: /* openat */ (at, name, flags) => this.#openFile(this.#path(at, name), flags),
    57: /* close */ (descriptor) => {
      this.#flush(this.#file(descriptor));
      this.#open[descriptor] = undefined;
    },
    62: /* lseek */ (descriptor, offset, whence) => {
      const file = this.#file(descriptor),
        position = offset + [0, file.position, file.size][whence];
      return position >= 0 ? file.position = position : -Errno.EINVAL;
    },
    63: /* read */ (descriptor, buffer, length) => {
      const file = this.#file(descriptor);
      const count = this.#put(buffer, file.read(file.position, length));
      file.position += count;
      return count;
    },
    64: /* write */ (descriptor, buffer, length) => this.#write(descriptor, buffer, length),
    66: /* writev */ (descriptor, vectors, count) => {
      let written = 0;
      for (let at = vectors; at < vectors + 16 * count; at += 16) {
        written += this.#write(descriptor, this.#memory.int32(at), this.#memory.int32(at + 8));
      }
      return written;
    },
    67: /* pread64 */ (descriptor, buffer, length, offset) =>
      this.#put(buffer, this.#file(descriptor).read(offset, length)),
    // Links are followed, and never shown.
    78: /* readlinkat */ (at, name) =>
      this.#status(this.#path(at, name)) ? -Errno.EINVAL : -Errno.ENOENT,
    79: /* newfstatat */ (at, name, buffer) => {
      const status = this.#memory.text(name)
        ? this.#status(this.#path(at, name))
        : this.#statusOfOpen(at);
      return status ? this.#putStatus(buffer, status) : -Errno.ENOENT;
    },
    80: /* fstat */ (descriptor, buffer) => this.#putStatus(buffer, this.#statusOfOpen(descriptor)),
    94: /* exit_group */ (status) => {
      for (const file of this.#open) if (file) this.#flush(file);
      throw new Exit(status & 0xff);
    },
    113: /* clock_gettime */ (_clock, buffer) => {
      const now = Date.now();
      this.#memory.setWords(buffer, [Math.floor(now / 1000), now % 1000 * 1e6]);
    },
    123: /* sched_getaffinity */ (_process, size, mask) => {
      this.#memory.bytes(mask, size).fill(0)[0] = 1;
      return size;
    },
    165: /* getrusage */ (_who, buffer) => void this.#memory.bytes(buffer, RUSAGE_BYTES).fill(0),
    215: /* munmap */ (address, length) => this.#heap.release(address, length),
    222: /* mmap */ (_address, length, _protection, flags, descriptor, offset) => {
      if (flags & Mapping.fixed) return -Errno.ENOMEM;
      if (flags & Mapping.anonymous) return this.#heap.take(length);
      if (flags & Mapping.shared) return -Errno.ENODEV; // lld then writes its output in one go
      const content = this.#file(descriptor).read(offset, length);
      const address = this.#heap.take(length);
      this.#put(address, content);
      return address;
    },
    261: /* prlimit64 */ (_process, _resource, _wanted, old) => {
      if (old) this.#memory.setWords(old, [NO_LIMIT, NO_LIMIT]);
    },
    276: /* renameat2 */ (at, name, newAt, newName) =>
      this.#rename(this.#path(at, name), this.#path(newAt, newName)),
    278: /* getrandom */ (buffer, length) =>
      crypto.getRandomValues(this.#memory.bytes(buffer, Math.min(length, 256))).length,

    // kill, tkill and tgkill: `abort` raises a signal.
    ...alike([129, 130, 131], () => {
      throw new Stop("crash", "it aborted");
    }),
    // set_tid_address, getpid and gettid.
    ...alike([96, 172, 178], () => 1),
    // brk and mremap: the allocators then use mmap.
    ...alike([214, 216], () => -Errno.ENOMEM),
    // faccessat2 and statx: libc then makes the older call.
    ...alike([439, 291], () => -Errno.ENOSYS),
    // With one thread, one user, and no signals or permissions, these have nothing to do: fchmod,
    // fchmodat, getdents64 (folders look empty), sigaltstack, rt_sigaction, rt_sigprocmask, umask,
    // getuid, geteuid, getgid, getegid, mprotect and madvise.
    ...alike([52, 53, 61, 132, 134, 135, 166, 174, 175, 176, 177, 226, 233], () => 0),
  };

  /** @param {number} descriptor */
  #file(descriptor) {
    return this.#open[descriptor] ?? fail(Errno.EBADF);
  }

  /** @param {number} at A folder's descriptor. @param {number} address */
  #path(at, address) {
    const name = this.#memory.text(address);
    if (name.startsWith("/")) return name;
    return `${(at | 0) === CURRENT_FOLDER ? this.#folder : this.#file(at).path}/${name}`;
  }

  /** Only plain files and folders exist: clang opens /dev/urandom, which has no end to read to.
   * @param {string} path */
  #status(path) {
    const status = /^\/(proc|dev)\//.test(path) ? undefined : this.#files.status(path);
    const type = (status?.mode ?? 0) & Mode.type;
    return type === Mode.file || type === Mode.folder ? status : undefined;
  }

  /** @param {number} descriptor @returns {Status} */
  #statusOfOpen(descriptor) {
    const { path, size } = this.#file(descriptor);
    return { mode: PIPE_MODE, id: 0, modified: 0, ...(path ? this.#status(path) : {}), size };
  }

  /** @param {number} address @param {Uint8Array} bytes */
  #put(address, bytes) {
    this.#memory.bytes(address, bytes.length).set(bytes);
    return bytes.length;
  }

  /** @param {number} address @param {Status} status */
  #putStatus(address, { mode, id, size, modified }) {
    const device = 1, oneLink = 2 ** 32;
    this.#memory.bytes(address, STAT_BYTES).fill(0);
    this.#memory.setWords(address, [device, id, mode + oneLink, 0, 0, 0, size, PAGE]);
    this.#memory.setWords(address + 72, [modified, 0, modified, 0, modified, 0]);
  }

  /** @param {string} path @param {number} flags */
  #openFile(path, flags) {
    const status = this.#status(path), isFolder = ((status?.mode ?? 0) & Mode.type) === Mode.folder;
    if (!status && !(flags & Open.create)) return -Errno.ENOENT;
    if (status && flags & Open.create && flags & Open.exclusive) return -Errno.EEXIST;
    if (status && status.size > this.#heap.mostBytes) throw new Stop("memory");
    if (!status || flags & Open.truncate) {
      if (isFolder) return -Errno.EISDIR;
      this.#files.write(path, new Uint8Array());
    }
    const file = new OpenFile(path, isFolder ? undefined : this.#files.read(path));
    if (flags & Open.append) file.position = file.size;
    const unused = this.#open.indexOf(undefined),
      descriptor = unused < 0 ? this.#open.length : unused;
    this.#open[descriptor] = file;
    return descriptor;
  }

  /** @param {number} descriptor @param {number} buffer @param {number} length */
  #write(descriptor, buffer, length) {
    const file = this.#file(descriptor);
    file.position += file.write(file.position, this.#memory.bytes(buffer, length));
    return length;
  }

  /** @param {OpenFile} file */
  #flush(file) {
    if (file.isChanged && file.path) this.#files.write(file.path, file.read());
    file.isChanged = false;
  }

  /** @param {string} path */
  #unlink(path) {
    if (!this.#status(path)) fail(Errno.ENOENT);
    this.#files.remove(path);
    for (const file of this.#open) if (file?.path === path) file.path = "";
  }

  /** @param {string} from @param {string} to */
  #rename(from, to) {
    if (!this.#status(from)) fail(Errno.ENOENT);
    this.#files.rename(from, to);
    for (const file of this.#open) if (file?.path === from) file.path = to;
  }
}

/** @param {number[]} numbers @param {() => number} handler */
function alike(numbers, handler) {
  return Object.fromEntries(numbers.map((number) => [number, handler]));
}
