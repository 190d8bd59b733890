const actions: (() => unknown)[] = [];

/** Runs `action` when the current test ends, newest first. */
export function onCleanUp(action: () => unknown) {
  actions.push(action);
}

export async function cleanUp() {
  for (const action of actions.splice(0).reverse()) await action();
}
