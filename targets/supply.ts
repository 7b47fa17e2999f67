/** A tool as `doctor` reports it. */
export interface Supply {
  readonly name: string;
  readonly neededFor: string;
  readonly found: readonly { readonly path: string; readonly version: string }[];
  /** Commands, of which any one installs it. */
  readonly install: readonly string[];
}

export const apt = (names: string): string => `sudo apt-get install ${names}`;
export const conda = (names: string): string => `micromamba install -c conda-forge ${names}`;
