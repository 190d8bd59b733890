import { afterEach } from "bun:test";
import { cleanUp } from "./cleanup";

afterEach(cleanUp);
