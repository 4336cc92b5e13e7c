"""Named-entity detectors."""
