# Save as .gitlab-ci.yml, and set the CI/CD variable JUDGE_GIT to the URL of judge's repository and
# JUDGE_REV to the commit to use. The image has C, C++, Rust and Python; install any others.
judge:
  image: rust:1
  variables:
    # GitLab caches only what lies in the project's folder.
    JUDGE_CACHE_DIR: $CI_PROJECT_DIR/.judge/cache
    JUDGE_CACHE_SIZE: 1GiB
  cache:
    - key: judge-binary-$JUDGE_REV
      paths: [.judge/install]
      when: always
    - key: judge-results
      paths: [.judge/cache]
      when: always
  script:
    - test -x .judge/install/bin/judge || cargo install --locked --git "$JUDGE_GIT" --rev "$JUDGE_REV" --root .judge/install judge
    - .judge/install/bin/judge check --format junit > judge.xml
  after_script:
    # The same for the log, from the cache.
    - .judge/install/bin/judge check
  artifacts:
    when: always
    reports:
      junit: judge.xml
