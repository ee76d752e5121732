"""`serve --sandbox`: the service in one process, with throwaway data. And `check-client`, which uses one."""
