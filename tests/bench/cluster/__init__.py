"""The service of docs/running/several-machines.md, in network namespaces, broken while games are played."""
