/** Reads the JSON that an agent gives its hook, and checks each part as it is asked for. */
import * as v from "valibot";
import type { Payload } from "../known-agents/agent";
import { attempt, errorText, Fault } from "../os/errors";

const FieldsSchema = v.record(v.string(), v.unknown());

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Fault(`its payload is not JSON (${errorText(error)})`);
  }
}

function checked<Schema extends v.GenericSchema>(schema: Schema, value: unknown, path: string): v.InferInput<Schema> {
  if (v.is(schema, value)) return value;
  if (path === "") throw new Fault("its payload is not an object");
  throw new Fault(`${path} in its payload is ${value === undefined ? "missing" : "of the wrong type"}`);
}

/** Some agents hand over a tool's arguments as JSON text. */
function asFields(value: unknown, path: string): Record<string, unknown> {
  if (Array.isArray(value)) return { ...value } as Record<number, unknown>;
  return checked(FieldsSchema, typeof value === "string" ? parsed(value || "{}") : value, path);
}

export function readPayload(text: string): Payload {
  const root = checked(FieldsSchema, parsed(text), "");

  function valueAt(path: string, isRequired = false): unknown {
    const dot = path.lastIndexOf(".");
    if (dot < 0) return root[path];
    const parent = valueAt(path.slice(0, dot), isRequired);
    return asFields(isRequired ? parent : (parent ?? {}), path.slice(0, dot))[path.slice(dot + 1)];
  }

  return {
    text: (path) => checked(v.string(), valueAt(path, true), path),
    optionalText: (path) => checked(v.nullish(v.string()), valueAt(path), path) || undefined,
    fields: (path) => asFields(valueAt(path) ?? {}, path),
    peek: (path) => attempt(() => valueAt(path)),
  };
}
