"""What there is to read afterwards: records, exports, analysis and profiles."""
