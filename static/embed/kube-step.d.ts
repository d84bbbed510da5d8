export interface Reply {
  /** Standard output and standard error together. */
  output: string;
  status: number;
}

export interface Step {
  /** How many steps and commands have led here. */
  position: number;
  /** The simulated clock, such as `0:06`. */
  time: string;
  /** Such as `deployment`. It is empty for the user's own command. */
  controller: string;
  /** The step in one sentence, in the element's language. */
  headline: string;
}

export interface KubeStepEventMap extends HTMLElementEventMap {
  ready: CustomEvent<null>;
  step: CustomEvent<Step>;
}

export class KubeStep extends HTMLElement {
  /** Loads the element if need be, and runs a command line to its end. Calls run in order. */
  exec(command: string): Promise<Reply>;
  addEventListener<K extends keyof KubeStepEventMap>(
    type: K,
    listener: (this: KubeStep, event: KubeStepEventMap[K]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

/** Turns code blocks marked `kubestep` into elements. Those in the document are found without it. */
export function upgradeCodeBlocks(root?: ParentNode): void;

declare global {
  interface HTMLElementTagNameMap {
    "kube-step": KubeStep;
  }
}
