import { afterAll, afterEach } from "bun:test";
import { cleanUp } from "./cleanup";
import { removeTemplates } from "./scratch";

afterEach(cleanUp);
afterAll(removeTemplates);
