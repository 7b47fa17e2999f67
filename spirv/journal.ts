/**
 * Records how to undo changes to a module, its facts and its counters. It records nothing until
 * someone takes a mark, so plain replay and generation pay nothing for it.
 */
export class Journal {
  /** Test this before `record`, so that the closure is not even made when nobody listens. */
  recording = false;
  private readonly undos: (() => void)[] = [];

  record(undo: () => void): void {
    if (this.recording) this.undos.push(undo);
  }

  /** Starts recording, and returns a point to roll back to. */
  mark(): number {
    this.recording = true;
    return this.undos.length;
  }

  rollBack(mark: number): void {
    this.recording = false;
    while (this.undos.length > mark) (this.undos.pop() as () => void)();
    this.recording = true;
  }

  /** Runs `attempt`, undoes whatever it changed and returns its answer. */
  trial<T>(attempt: () => T): T {
    const wasRecording = this.recording;
    const mark = this.mark();
    try {
      return attempt();
    } finally {
      this.rollBack(mark);
      this.recording = wasRecording;
    }
  }
}
