/** Reads the type files that are embedded in Bicep's `Azure.Bicep.Types.Az.dll`. */
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

/** A position in the same file, as `#/12`. */
export interface Link {
  readonly $ref: string;
}

export type Members = Readonly<Record<string, { readonly type: Link; readonly flags: number }>>;

export interface TypeNode {
  readonly $type: string;
  readonly name?: string;
  readonly value?: string;
  readonly flags?: number;
  readonly scopeType?: number;
  readonly body?: Link;
  /** These three describe a function of a resource, such as `listKeys`. */
  readonly resourceType?: string;
  readonly apiVersion?: string;
  readonly output?: Link;
  readonly itemType?: Link;
  readonly properties?: Members;
  readonly additionalProperties?: Link;
  readonly baseProperties?: Members;
  readonly discriminator?: string;
  /** A union's options, or a discriminated object's variants by their word. */
  readonly elements?: readonly Link[] | Readonly<Record<string, Link>>;
  readonly pattern?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minValue?: number;
  readonly maxValue?: number;
}

export type TypeFile = readonly TypeNode[];

const PE32 = 0x10b;
const SECTION_HEADER_SIZE = 40;
const CLI_HEADER_ENTRY = 14;

/** Follows the PE headers to the assembly's managed resources. */
function resourceArea(dll: Buffer): Buffer {
  const header = dll.readUInt32LE(0x3c);
  const optionalHeader = header + 24;
  const sections = optionalHeader + dll.readUInt16LE(header + 20);

  function offsetOf(address: number): number {
    for (let index = 0; index < dll.readUInt16LE(header + 6); index++) {
      const section = sections + index * SECTION_HEADER_SIZE;
      const within = address - dll.readUInt32LE(section + 12);
      if (within >= 0 && within < dll.readUInt32LE(section + 16))
        return dll.readUInt32LE(section + 20) + within;
    }
    throw new Error("this is no .NET assembly");
  }

  const directories = optionalHeader + (dll.readUInt16LE(optionalHeader) === PE32 ? 96 : 112);
  const cliHeader = offsetOf(dll.readUInt32LE(directories + CLI_HEADER_ENTRY * 8));
  const start = offsetOf(dll.readUInt32LE(cliHeader + 24));
  return dll.subarray(start, start + dll.readUInt32LE(cliHeader + 28));
}

/** Each resource is a length and then deflated JSON, at a multiple of 8. One is an index, and no list. */
export function* typeFiles(path: string): Generator<TypeFile> {
  const area = resourceArea(readFileSync(path));
  for (let offset = 0; offset < area.length;) {
    const end = offset + 4 + area.readUInt32LE(offset);
    const content: unknown = JSON.parse(inflateRawSync(area.subarray(offset + 4, end)).toString());
    if (Array.isArray(content)) yield content as TypeFile;
    offset = Math.ceil(end / 8) * 8;
  }
}

export function follow(file: TypeFile, link: Link | undefined): TypeNode {
  return file[Number(link?.$ref.slice(2))] ?? { $type: "AnyType" };
}
