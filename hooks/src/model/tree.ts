export type EntryType = "file" | "directory" | "symlink";

export interface TreeEntry {
  readonly name: string;
  readonly type: EntryType;
}

export interface ReadOptions {
  /** A larger file is refused with `file-too-large`. The default is 64 MiB. */
  readonly maxBytes?: number;
}

/**
 * Files below one directory, in the working tree or at a revision. Paths are relative, with `/`
 * separators, and `.` is the directory itself. A revision costs two git processes however much is read.
 */
export interface Tree {
  /** The directory's absolute path in the working tree. */
  readonly root: string;
  /** The full commit id, or null for the working tree. */
  readonly commit: string | null;
  /** Null when nothing is there. The working tree follows symbolic links, and a revision does not. */
  typeOf(path: string): EntryType | null;
  /** A directory's entries in no set order, links unfollowed. Empty if it is absent or unreadable. */
  list(path: string): readonly TreeEntry[];
  /** A file's raw bytes, or null if it is absent. Fails with `file-unreadable` otherwise. */
  readBytes(path: string, options?: ReadOptions): Promise<Buffer | null>;
  /** As `readBytes`, decoded and without a byte order mark. Fails with `file-not-utf8` on other encodings. */
  readText(path: string, options?: ReadOptions): Promise<string | null>;
  /** The same files, seen from another directory. */
  subtree(path: string): Tree;
}
