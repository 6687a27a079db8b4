- id: cowork-host-review
  name: What this commit lets AI agents do
  description: Needs cowork-host on the PATH.
  entry: cowork-host review --base HEAD
  language: system
  pass_filenames: false
  always_run: true
