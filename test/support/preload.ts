import { afterEach, setDefaultTimeout } from "bun:test";
import { cleanUp } from "./cleanup";

setDefaultTimeout(60_000);
afterEach(cleanUp);
