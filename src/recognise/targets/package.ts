import type { Target } from "../vocabulary";

/** A registry by its name, or by its address without credentials. One server may hold several, so the path counts. */
export function registryName(registry: string): string {
  // A slash in a password would end the host early.
  const url = URL.parse(registry.replace(/\/\/.*@/s, "//"));
  return url?.host ? url.host + url.pathname.replace(/\/+$/, "") : registry;
}

/** Without a package the target is the registry, which stands for other packages in another repository. */
export function packageTarget(registry: string, name: string | undefined): Target {
  return name ? { name: `${registryName(registry)}/${name}` } : { name: registryName(registry), implicit: true };
}
