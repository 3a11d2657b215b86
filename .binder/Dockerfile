# The course, installed, for Binder and for the dev container. Debian 12 brings gcc 12.
FROM python:3.12-bookworm

# Binder sets these two, and runs nothing as root.
ARG NB_USER=learner
ARG NB_UID=1000
RUN useradd --no-log-init --create-home --shell /bin/bash --uid "${NB_UID}" "${NB_USER}"
WORKDIR /home/${NB_USER}
COPY --chown=${NB_UID}:${NB_UID} . .

# Binder needs `notebook` beside JupyterLab.
RUN python -m pip install --no-cache-dir --config-settings build-dir=/tmp/build . "notebook>=7,<8" \
    && rm -rf /tmp/build

USER ${NB_USER}
RUN kmr export my-lessons
