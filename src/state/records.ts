/** State is small JSON files, each checked when it is read and replaced whole. */
import { statSync } from "node:fs";
import * as v from "valibot";
import { attempt, Fault } from "../os/errors";
import { list, readText, writeAtomically } from "../os/files";

const RECORD_MEGABYTES = 16;

/** Gives undefined if there is no such file, and throws if it is damaged. */
export function readRecord<Schema extends v.GenericSchema>(
  schema: Schema,
  path: string,
  mayMatter: (text: string) => boolean = () => true,
): v.InferOutput<Schema> | undefined {
  const text = readText(path, RECORD_MEGABYTES);
  if (text === undefined || !mayMatter(text)) return undefined;
  const result = v.safeParse(
    schema,
    attempt(() => JSON.parse(text)),
  );
  if (!result.success) throw new Fault(`${path} is damaged: delete it`);
  return result.output;
}

/** The readable records of a directory, with their paths. `mayMatter` saves parsing those that cannot. */
export function readRecords<Schema extends v.GenericSchema>(
  schema: Schema,
  directory: string,
  mayMatter?: (text: string) => boolean,
): [string, v.InferOutput<Schema>][] {
  return list(directory).flatMap((name) => {
    const path = `${directory}/${name}`;
    const record = name.endsWith(".json") ? attempt(() => readRecord(schema, path, mayMatter)) : undefined;
    return record === undefined ? [] : [[path, record] as [string, v.InferOutput<Schema>]];
  });
}

export function writeRecord(path: string, record: object): void {
  writeAtomically(path, `${JSON.stringify(record)}\n`);
}

/** Changes when a record of the directory is written or removed. */
export function stampOf(directory: string): number | undefined {
  return attempt(() => statSync(directory).mtimeMs);
}
