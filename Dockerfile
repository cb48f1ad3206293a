# One image for every service: `docker run IMAGE worker actuator`, or any other appwalker command.
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md ./
COPY shared shared
COPY services services
RUN python -m venv /opt/appwalker \
    && /opt/appwalker/bin/pip install --no-cache-dir --disable-pip-version-check --constraint requirements.lock .

FROM ${PYTHON_IMAGE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        chromium-headless-shell fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp appwalker
COPY --from=build /opt/appwalker /opt/appwalker

# /tmp is the only folder that has to be writable.
ENV PATH=/opt/appwalker/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1
WORKDIR /tmp
USER 10001:10001
EXPOSE 8750 9464

# tini reaps the processes that a killed Chromium leaves behind.
ENTRYPOINT ["tini", "--", "appwalker"]
CMD ["--help"]
