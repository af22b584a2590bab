assumeRefs: true
