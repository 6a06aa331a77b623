/**
 * Tokens are typed names. They compare by id, so two installed copies of the API agree.
 * An id is `<owner>.<name>`, where the owner is a plugin's id, or `host` for the kernel.
 */
interface Token<Kind extends string, Types> {
  readonly kind: Kind;
  readonly id: string;
  /** Never set. It carries the token's types. */
  readonly types?: Types;
}

/** Something one plugin provides and others resolve from the container. */
export type ServiceToken<Service> = Token<"service", Service>;

/** A decision point. Any plugin may tap it, and only its owner calls it. */
export type Hook<Payload, Answer = void> = Token<"hook", [Payload, Answer]>;

/** A notification. Its listeners can't change an outcome. */
export type EventToken<Payload> = Token<"event", Payload>;

/** A set of named values, such as reporters, that other plugins add to. */
export type ExtensionPoint<Value> = Token<"extension-point", Value>;

/** A command. Its id is its words, such as `workspace ls`. */
export type CommandToken<Input, Output> = Token<"command", [Input, Output]>;

/** A field of the declaration. Its id is its place: a JSON Pointer with `*` for the member. */
export type FieldToken<Value> = Token<"field", Value>;

/** A value that a plugin derives while the declaration loads, and keeps on the workspace. */
export type FacetToken<Value> = Token<"facet", Value>;

export function defineService<Service>(id: string): ServiceToken<Service> {
  return { kind: "service", id };
}

export function defineHook<Payload, Answer = void>(id: string): Hook<Payload, Answer> {
  return { kind: "hook", id };
}

export function defineEvent<Payload>(id: string): EventToken<Payload> {
  return { kind: "event", id };
}

export function defineExtensionPoint<Value>(id: string): ExtensionPoint<Value> {
  return { kind: "extension-point", id };
}

export function defineCommand<Input, Output>(words: string): CommandToken<Input, Output> {
  return { kind: "command", id: words };
}

export function defineField<Value>(place: string): FieldToken<Value> {
  return { kind: "field", id: place };
}

export function defineFacet<Value>(id: string): FacetToken<Value> {
  return { kind: "facet", id };
}
