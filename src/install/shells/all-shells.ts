import { bash } from "./bash";
import { fish } from "./fish";
import type { Shell } from "./shell";
import { zsh } from "./zsh";

export const SHELLS: readonly Shell[] = [bash, zsh, fish];
