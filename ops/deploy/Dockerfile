# One image for every process. From the repository's root: docker build -f ops/deploy/Dockerfile -t postroom .
ARG PYTHON=3.11

FROM python:${PYTHON}-slim-bookworm AS build
ENV UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /source
# The libraries first, so that a change to the code reuses their layer. As constraints, the lock brings no test tool.
COPY pyproject.toml requirements.lock README.md ./
COPY pipeline/core/version.py pipeline/core/
RUN uv venv /opt/postroom/venv \
    && uv pip install --python /opt/postroom/venv --constraints requirements.lock --requirements pyproject.toml
COPY . .
RUN uv pip install --python /opt/postroom/venv --no-deps .

FROM python:${PYTHON}-slim-bookworm
# Further packages, such as "tesseract-ocr-deu tesseract-ocr-fra".
ARG PACKAGES=""
# Debian drops old versions from its mirrors, so a pin would break the build. PACKAGES is meant to be split.
# hadolint ignore=DL3008,SC2086
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tini ${PACKAGES} \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/postroom --no-create-home postroom \
    && install -d -o postroom -g postroom -m 700 /var/lib/postroom
COPY --from=build /opt/postroom/venv /opt/postroom/venv
ENV PATH=/opt/postroom/venv/bin:$PATH \
    POSTROOM_HOME=/var/lib/postroom \
    POSTROOM_CACHE=/opt/postroom/cache \
    POSTROOM_WEB_HOST=0.0.0.0 \
    POSTROOM_WEB_PORT=8000 \
    POSTROOM_FLOWER_HOST=0.0.0.0 \
    POSTROOM_FLOWER_PORT=5555 \
    POSTROOM_METRICS_HOST=0.0.0.0 \
    POSTROOM_METRICS_PORT=9464
RUN postroom prefetch
USER 10001:10001
WORKDIR /var/lib/postroom
EXPOSE 8000 5555 9464 2424
# Tini reaps the parsers and OCR runs that a killed worker leaves behind.
ENTRYPOINT ["tini", "--", "postroom"]
CMD ["--help"]
