/** The size of a terminal. */
import { bind, IS_MAC } from "./libc";
import type { Size } from "./types";

const c = bind({
  ioctl: { args: ["i32", "u32", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
});

const TIOCGWINSZ = IS_MAC ? 0x40087468 : 0x5413;

/** Apple silicon takes a variadic argument from the stack, where a ninth argument goes; all others take the third. */
export function ioctl(fd: number, request: number, argument: Uint16Array | null): void {
  c.ioctl(fd, request, argument, null, null, null, null, null, argument);
}

/** Rows, columns, and width and height in pixels. */
export function windowOf(fd: number): Uint16Array {
  const window = new Uint16Array(4);
  ioctl(fd, TIOCGWINSZ, window);
  return window;
}

export function sizeOf(fd: number): Size {
  const [rows, columns] = windowOf(fd);
  return { rows: rows || 24, columns: columns || 80 };
}
