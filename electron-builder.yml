appId: app.prentice.desktop
productName: Prentice
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
icon: resources/icons/icon.png
publish: null
# Threads, child processes and the sandbox all need real files.
asar: false
# better-sqlite3 ships Node-API builds, which serve Electron as they are.
npmRebuild: false
electronLanguages: [en-US, en, zh-CN, zh_CN]
files:
  - out/{main,preload,renderer,viewer}/**
  - resources/**
  - "!node_modules/better-sqlite3/{deps,src}/**"
  - "!node_modules/mathjs/{bin,types,lib/cjs,lib/esm}/**"
  # The built-in engine uses Metal or Vulkan, and never compiles. npm also installs binaries for other processors.
  - "!node_modules/@node-llama-cpp/{*-cuda,*-cuda-ext}/**"
  - "!node_modules/@node-llama-cpp/!(*-${arch}|*-${arch}-*)/**"
  - "!node_modules/node-llama-cpp/{llama/gitRelease.bundle,llama/addon/**,templates/**}"
# The built-in engine runs on this Node, since Electron's allocator refuses a real model's memory.
extraResources:
  - from: node_modules/node/bin
    to: app/node_modules/node/bin
linux:
  target: AppImage
  category: Utility
  executableName: prentice
appImage:
  # By default its menu entry passes --no-sandbox.
  executableArgs: []
mac:
  target: dmg
  # Signed ad hoc: with no signature at all, macOS calls the app damaged and shows none of its notifications.
  # With a certificate, pass -c.mac.identity=<name> -c.mac.hardenedRuntime=true.
  identity: "-"
  # It is needed only for notarization, and its library validation rejects what is signed ad hoc.
  hardenedRuntime: false
  category: public.app-category.productivity
win:
  target: nsis
