import type { Target } from "../vocabulary";

/** A registry, by its name or its host, with the package. Without a package it may be another in each repository. */
export function packageTarget(registry: string, name: string | undefined): Target {
  const place = URL.parse(registry)?.host || registry;
  return name ? { name: `${place}/${name}` } : { name: place, implicit: true };
}
