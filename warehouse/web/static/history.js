// The calculator's states, for Undo. A state is never changed in place.

export class History {
  #past = [];
  #gesture = null;

  constructor(state) {
    this.state = state;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  // The edits of one gesture, such as a drag or the typing of a number, are undone as one.
  edit(changes, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.state);
    this.#gesture = gesture;
    this.replace(changes);
  }

  // For a change that is no edit, such as choosing another shot.
  replace(changes) {
    this.state = { ...this.state, ...changes };
  }

  endGesture() {
    this.#gesture = null;
  }

  undo() {
    this.endGesture();
    this.state = this.#past.pop() ?? this.state;
  }
}
