FROM python:3.13-slim-trixie AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/app UV_COMPILE_BYTECODE=1 uv sync --frozen --no-dev --no-editable

FROM python:3.13-slim-trixie
# curl is for the health check. The client is for `backup` and `restore`, and matches the server's version.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home seabattle \
    && install --directory --owner seabattle /data /data/backups /secrets
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH SEABATTLE_DATA=/data
USER seabattle
WORKDIR /data
RUN seabattle collectstatic --no-input
EXPOSE 8000
CMD ["seabattle", "web", "--host", "0.0.0.0", "--port", "8000"]
