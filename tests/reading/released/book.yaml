ships:
  - name: &n 'Tern'
    hull: 4D  # old
    more: {shields: 2D, CP: 5, pilot: *n}
    notes: |
      A blaster does
      4D damage.
    arms: "Fire Control:\n 2D"
